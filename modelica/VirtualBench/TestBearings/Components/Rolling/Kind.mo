within VirtualBench.TestBearings.Components.Rolling;
type Kind = enumeration(
  Local "The paper's defect, which an element bridges",
  Spall "A pit of any length, whose rough floor an element can roll on",
  Wear "Roughness all round the surface") "The form that damage takes";
