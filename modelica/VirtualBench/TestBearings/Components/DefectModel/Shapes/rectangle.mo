within VirtualBench.TestBearings.Components.DefectModel.Shapes;
function rectangle "The full drop over the whole width (Eq. 13), with each step spread over the contact patch"
  extends PartialShape;
protected
  Real inside = min(1, max(0, (0.5 - abs(offset))/edge + 0.5));
algorithm
  share := inside*inside*(3 - 2*inside);
end rectangle;
