within VirtualBench;
package DrivingSystem "A speed-controlled motor that turns the bearing through an elastic shaft"
end DrivingSystem;
