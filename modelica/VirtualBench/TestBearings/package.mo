within VirtualBench;
package TestBearings "Ball bearings in a housing, all on one set of equations"
end TestBearings;
