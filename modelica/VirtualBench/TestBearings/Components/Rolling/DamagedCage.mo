within VirtualBench.TestBearings.Components.Rolling;
model DamagedCage "A worn or broken pocket: its element falls behind in each lap, and knocks as it is caught up"
  parameter Integer ball(min = 0) = 0 "The element in that pocket, in the first row; 0 for a sound cage";
  parameter Units.Ratio play(min = 0, max = 1) = 0.5 "Share of the room behind the element that it falls back";
  parameter Units.Angle position = 0 "Where it is back in its place, and knocks";
  parameter Units.Force knock(min = 0) = 50 "Mean peak of the knocks, each of which is 0.5 to 1.5 times this";
  parameter Units.Length width(min = 0) = 0.36e-3 "Distance along the pitch circle that a knock lasts";
  parameter Geometry geometry "Of the bearing";
  parameter Integer seed(min = 0) = 0 "Selects the strengths of the knocks";
  input Units.Angle cage "Angle of the first element's place";
  output Units.Angle lag "Of the element behind its place";
  output Units.Force fx = force*sine, fy = -force*cosine "The knock, outwards on the ring in the housing";
protected
  parameter Units.Angle room = 2*pi/geometry.nBalls - 2*asin(geometry.ballDiameter/geometry.pitchDiameter);
  parameter Real start = (ball - 1)/geometry.nBalls - position/(2*pi);
  parameter Real knocksPerLap = pi*geometry.pitchDiameter/width "That would fit end to end";
  parameter Real sine = sin(position), cosine = cos(position);
  Real laps = cage/(2*pi) + start "Of the element, from the position";
  Units.Force force;
equation
  lag = if ball > 0 then play*room*(1 - cos(2*pi*laps))/2 else 0;
  force = if ball > 0 then knock*pulse(laps, knocksPerLap, seed) else 0;
end DamagedCage;
