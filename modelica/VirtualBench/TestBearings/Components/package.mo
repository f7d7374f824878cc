within VirtualBench.TestBearings;
package Components "The parts that the test bearings share"
end Components;
