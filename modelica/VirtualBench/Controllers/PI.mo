within VirtualBench.Controllers;
block PI "A proportional-integral controller with no limits, which starts with no error"
  parameter Real gain(min = 0) "Output per unit of error";
  parameter Units.Time integralTime(min = 0) "Time in which the integral part repeats the proportional one";
  parameter Real errorLimit(min = 0) = 1e60 "An error beyond this means that the loop is unstable";
  Interfaces.RealInput command, measurement;
  Interfaces.RealOutput y;
  Real integral "The integral part of the output";
initial equation
  measurement = command;
equation
  der(integral) = gain*(command - measurement)/integralTime;
  y = gain*(command - measurement) + integral;
  assert(abs(command - measurement) < errorLimit, getInstanceName() + ": a control loop is unstable");
end PI;
