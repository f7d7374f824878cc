within VirtualBench.TestBearings.Components.Rolling;
function loss "The deformation that one piece of damage releases at one element"
  import VirtualBench.TestBearings.Components.DefectModel.Location;
  input Patch patch;
  input Integer row, ball;
  input Real onInner, onOuter "Places of the element's contacts, each on its own ring, in turns";
  input Real spin "In turns";
  input Integer seed "Selects how a damaged element tumbles";
  output Units.Length released = 0;
protected
  constant Real skidKnots = 1e6 "So many that the skid never repeats";
  Real centre = patch.position/(2*pi);
  Real turned;
algorithm
  if row == patch.row and patch.location <> Location.Ball then
    turned := if patch.location == Location.OuterRace then onOuter else onInner;
    released := relief(patch, turned - centre, patch.location == Location.OuterRace);
  elseif row == patch.row and ball == patch.ball then
    turned := spin + centre;
    if patch.skid > 0 then
      turned := turned + patch.skid/(2*pi)*texture(spin/(patch.skidTurns*skidKnots), skidKnots, patch.seed + 1);
    end if;
    released := relief(patch, turned, true) + relief(patch, turned - 0.5, false);
    if abs(released) > 0 then
      released := released*DefectModel.onTrack(patch.tumble, spin/patch.tumbleTurns, seed + ball);
    end if;
  end if;
end loss;
