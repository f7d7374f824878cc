within VirtualBench.Interfaces;
connector LoadFlange "A point on the line of the radial load"
  Units.Length s "Displacement, downwards";
  flow Units.Force f "Force on the component, downwards";
end LoadFlange;
