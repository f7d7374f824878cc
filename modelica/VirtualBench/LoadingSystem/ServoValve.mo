within VirtualBench.LoadingSystem;
block ServoValve "A spool that follows its command as a second-order lag, and starts at rest"
  parameter Units.AngularVelocity bandwidth(min = 0) = 500 "Natural frequency";
  parameter Units.Ratio dampingRatio(min = 0) = 0.7 "Of the spool";
  Interfaces.RealInput command(unit = "1");
  Interfaces.RealOutput opening(unit = "1") "Share of the rated flow";
  Real rate(unit = "1/s", start = 0, fixed = true);
initial equation
  der(rate) = 0;
equation
  rate = der(opening);
  der(rate) + 2*dampingRatio*bandwidth*rate = bandwidth^2*(command - opening);
end ServoValve;
