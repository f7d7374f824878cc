within VirtualBench;
package TestBearings "Bearings in a housing: the paper's, which share one set of equations, and a general one"
end TestBearings;
