within VirtualBench.TestBearings;
model MultipleDefects "A bearing with any number of defects, each on a race or a ball"
  extends Components.PartialBearing;
end MultipleDefects;
