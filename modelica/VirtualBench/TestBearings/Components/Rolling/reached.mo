within VirtualBench.TestBearings.Components.Rolling;
function reached "A range of element numbers, counted through both rows, outside which damage releases nothing now"
  import VirtualBench.TestBearings.Components.DefectModel.Location;
  input Elements elements;
  input Patch patch;
  input Units.Angle cage, innerRing, outerRing;
  input Units.Angle lag "Of the element in a damaged pocket";
  output Integer first, last "The range is empty if first is the greater";
protected
  Units.Angle reach = patch.reach + elements.jitter/2 + lag;
  Real centre "In spacings past the row's first place";
algorithm
  if patch.location == Location.Ball then
    first := patch.ball;
    last := patch.ball;
  else
    centre := (patch.position + (if patch.location == Location.OuterRace then outerRing else innerRing) - cage)
      /elements.spacing - (patch.row - 1)/2;
    first := integer(ceil(centre - reach/elements.spacing));
    last := integer(centre + reach/elements.spacing) - first;
    first := mod(first, elements.count) + 1;
    last := first + last;
    if last > elements.count then
      first := 1;
      last := elements.count;
    end if;
  end if;
  first := first + (patch.row - 1)*elements.count;
  last := last + (patch.row - 1)*elements.count;
end reached;
