within VirtualBench.TestBearings;
model RaceDefect "A bearing with defects on one of its races"
  import VirtualBench.TestBearings.Components.DefectModel.Location;
  parameter Boolean onInnerRace = false "False puts the defects on the outer race";
  extends Components.PartialBearing(
    defects(each final location = if onInnerRace then Location.InnerRace else Location.OuterRace));
end RaceDefect;
