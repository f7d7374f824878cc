within VirtualBench.Examples;
model TestBench "The whole bench of the paper's Figure 3b: drive, loading system and bearing"
  extends PartialBench;
  DrivingSystem.Drive drive(controller(errorLimit = abs(speedCommand.offset) + 2*abs(speedCommand.height)));
  LoadingSystem.Loader loader(controller(errorLimit = 1000 + abs(loadCommand.offset) + 2*abs(loadCommand.height)));
equation
  connect(speedCommand.y, drive.command);
  connect(drive.flange, bearing.shaft);
  connect(loadCommand.y, loader.command);
  connect(loader.flange, bearing.loading);
  annotation (
    experiment(StopTime = 1, Interval = 2e-5, Tolerance = 1e-6),
    __OpenModelica_simulationFlags(s = "rungekutta"));
end TestBench;
