within VirtualBench.TestBearings.Components.DefectModel;
type Location = enumeration(InnerRace, OuterRace, Ball) "The surface that carries a defect";
