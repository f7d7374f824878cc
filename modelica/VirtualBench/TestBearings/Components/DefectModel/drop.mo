within VirtualBench.TestBearings.Components.DefectModel;
function drop "Height of a circle's arc over a chord (Eqs. 19 to 21, with their dimensions put right)"
  input Units.Length diameter;
  input Units.Length chord;
  output Units.Length height;
algorithm
  height := (diameter - sqrt(diameter^2 - chord^2))/2;
end drop;
