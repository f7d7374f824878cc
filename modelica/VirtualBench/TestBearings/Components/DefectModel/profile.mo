within VirtualBench.TestBearings.Components.DefectModel;
function profile "The path of a ball through a defect of the named shape"
  extends PartialShape;
  input String shape;
algorithm
  if shape == "rectangle" then share := Shapes.rectangle(offset, edge);
  elseif shape == "half_sine" then share := Shapes.half_sine(offset, edge);
  elseif shape == "ramps" then share := Shapes.ramps(offset, edge);
  else
    assert(false, "shape: DefectModel.profile does not know " + shape);
  end if;
end profile;
