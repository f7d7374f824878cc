within VirtualBench.DrivingSystem;
model Drive "Speed controller, motor and shaft"
  Interfaces.RealInput command(unit = "rad/s");
  Interfaces.ShaftFlange flange;
  Controllers.PI controller(gain = 1.2, integralTime = 0.025) "From rad/s to V";
  DCMotor motor;
  Shaft shaft;
equation
  connect(command, controller.command);
  connect(motor.speed, controller.measurement);
  connect(controller.y, motor.voltage);
  connect(motor.flange, shaft.driven);
  connect(shaft.driving, flange);
end Drive;
