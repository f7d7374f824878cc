within VirtualBench.Examples;
partial model PartialBench "A bearing, its two commands and the signals to record"
  Sources.Profile speedCommand(offset = 1797*pi/30) "In rad/s";
  Sources.Profile loadCommand(offset = 1000) "In N";
  replaceable TestBearings.MultipleDefects bearing constrainedby TestBearings.Components.PartialMountedBearing;
  output Units.Acceleration acceleration = bearing.acceleration;
  output Units.Acceleration horizontalAcceleration = bearing.horizontalAcceleration;
  output Units.AngularVelocity speed = der(bearing.shaft.phi);
  output Units.Force load = bearing.loading.f;
end PartialBench;
