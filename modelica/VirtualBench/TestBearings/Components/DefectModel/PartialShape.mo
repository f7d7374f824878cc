within VirtualBench.TestBearings.Components.DefectModel;
partial function PartialShape "What every shape takes and gives"
  input Real offset "Distance of the contact past the defect's centre, in defect widths";
  input Real edge "Length of an edge, in defect widths; at most 1";
  output Real share "Of the full drop, from 0 to 1; zero from an offset of (1 + edge)/2 outwards";
end PartialShape;
