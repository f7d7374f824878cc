within VirtualBench.Interfaces;
connector ShaftFlange "A cut through a turning shaft"
  Units.Angle phi "Angle of rotation";
  flow Units.Torque tau "Torque on the component";
end ShaftFlange;
