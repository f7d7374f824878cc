within VirtualBench.LoadingSystem;
model Loader "Force controller, servo valve and cylinder"
  Interfaces.RealInput command(unit = "N");
  Interfaces.LoadFlange flange;
  Controllers.PI controller(gain = 3e-4, integralTime = 0.12) "From N to a share of the rated flow";
  ServoValve valve;
  Cylinder cylinder;
equation
  connect(command, controller.command);
  connect(cylinder.force, controller.measurement);
  connect(controller.y, valve.command);
  connect(valve.opening, cylinder.opening);
  connect(cylinder.flange, flange);
end Loader;
