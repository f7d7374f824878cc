within VirtualBench.TestBearings;
model BallDefect "A bearing with defects on its balls"
  extends Components.PartialBearing(defects(each final location = Components.DefectModel.Location.Ball));
end BallDefect;
