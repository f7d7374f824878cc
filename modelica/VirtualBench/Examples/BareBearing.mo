within VirtualBench.Examples;
model BareBearing "A bearing whose speed and load follow their commands exactly"
  extends PartialBench;
  Sources.IdealSpeed drive;
  Sources.IdealLoad loader;
equation
  connect(speedCommand.y, drive.command);
  connect(drive.flange, bearing.shaft);
  connect(loadCommand.y, loader.command);
  connect(loader.flange, bearing.loading);
  annotation (
    experiment(StopTime = 1, Interval = 2e-5, Tolerance = 1e-6),
    __OpenModelica_simulationFlags(s = "rungekutta"));
end BareBearing;
