within VirtualBench.TestBearings.Components.Rolling;
record Elements "The rolling elements, as the functions of this package take them"
  Integer count "In each row";
  Integer rows "The second lies half a spacing ahead of the first, and leans the other way";
  Units.Angle spacing;
  Real cosSpacing, sinSpacing;
  Real cosContact, sinContact;
  Units.Length clearance;
  Boolean lineContact "True for rollers";
  Real stiffness "Of one element between both races, in N/m^1.5, or for line contact in N/m^(10/9)";
  Units.Angle jitter "phi_slip";
  Integer seed;
  Integer stray "Number of the element in a damaged pocket, or 0";
end Elements;
