within VirtualBench.TestBearings.Components.Mounting;
model AxialMotion "The shaft along its axis, between the axial load and the elements' thrust"
  parameter Units.Force load(min = 0) = 0 "Presses the first row together";
  parameter Boolean stopped = true "Whether the shaft's other bearing keeps it from backing out of a single row";
  parameter Units.Mass mass(min = 0) = 1.2638 "Of the shaft";
  parameter Units.Damping damping(min = 0) = 1376.8 "Of the shaft";
  parameter Units.Length start = 0 "Displacement at the start";
  input Units.Force thrust "Of the elements, against the load";
  output Units.Length z "Displacement that the elements feel";
protected
  constant Units.AngularVelocity stopRate = 2*pi*200 "Of the shaft on the stop, which the elements do not feel";
  parameter Real perMass(unit = "1/kg") = 1/mass;
  Units.Length free(start = start, fixed = true, nominal = 1e-6) "Displacement, with the give of the stop";
  Units.Velocity rate(start = 0, fixed = true, nominal = 1e-2);
equation
  z = if stopped then noEvent(max(0, free)) else free;
  der(free) = rate;
  der(rate) = perMass*(load - thrust - damping*rate) - stopRate^2*(free - z);
end AxialMotion;
