within VirtualBench.Sources;
model IdealLoad "Pushes with exactly the commanded force"
  Interfaces.RealInput command(unit = "N");
  Interfaces.LoadFlange flange;
equation
  flange.f = -command;
end IdealLoad;
