within VirtualBench.Sources;
block Profile "A constant, a step or a ramp"
  parameter Real offset = 0 "Value before startTime";
  parameter Real height = 0 "Size of the change; zero gives a constant";
  parameter Units.Time startTime = 0 "When the change begins";
  parameter Units.Time duration(min = 0) = 0 "How long the change takes; zero gives a step";
  constant Units.Time riseTime = 1e-3 "How long a step takes, so that it needs no event";
  Interfaces.RealOutput y;
protected
  parameter Units.Time span = max(duration, riseTime);
  parameter Real slope = height/span;
equation
  y = offset + noEvent(
    if time <= startTime then 0 elseif time < startTime + span then slope*(time - startTime) else height);
end Profile;
