within VirtualBench.TestBearings;
model Healthy "A bearing with no defect"
  extends Components.PartialBearing(final nDefects = 0);
end Healthy;
