within VirtualBench.Sources;
model IdealSpeed "Turns a shaft at exactly the commanded speed"
  Interfaces.RealInput command(unit = "rad/s");
  Interfaces.ShaftFlange flange(phi(start = 0, fixed = true));
equation
  der(flange.phi) = command;
end IdealSpeed;
