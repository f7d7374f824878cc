within VirtualBench.TestBearings.Components.DefectModel;
function passage "Which ball a defect acts on, and how much deformation it releases there (Eqs. 13 to 15, 22, 23)"
  input Location location;
  input String shape;
  input Units.Angle position;
  input Integer ball "The ball that carries a ball defect";
  input Real tumble, tumbleTurns "How far and how slowly a ball defect strays from the rolling track";
  input Units.Angle span "Angle that the defect covers, on its own surface";
  input Real edge "Length of an edge, in defect widths";
  input Units.Length innerDrop, outerDrop "Full drop against each race";
  input Units.Angle shaft, cage, spin;
  input Integer nBalls;
  input Units.Angle jitter;
  input Integer seed;
  output Real struck "Number of the ball; a Real, so that it changes without an event";
  output Units.Length released = 0;
protected
  Units.Angle reach = span*(1 + edge)/2;
  Units.Angle offset "Of the nearest contact, past the defect's centre";
  Units.Angle place;
  Real count "Whole ball spacings, or half turns of the ball, up to that contact";
  Boolean onOuter;
algorithm
  if location == Location.Ball then
    struck := ball;
    count := floor((spin + position)/pi + 0.5);
    offset := spin + position - count*pi;
    onOuter := mod(count, 2) < 0.5;
  else
    onOuter := location == Location.OuterRace;
    offset := cage - position - (if onOuter then 0 else shaft);
    count := floor(0.5 - offset*nBalls/(2*pi));
    offset := offset + count*2*pi/nBalls;
    struck := mod(count, nBalls) + 1;
    if abs(offset) < reach + jitter/2 then
      place := cage + 2*pi*(struck - 1)/nBalls;
      offset := offset + slipAngle(place, cos(place), integer(struck), nBalls, jitter, seed);
    end if;
  end if;
  if abs(offset) < reach then
    released := (if onOuter then outerDrop else innerDrop)*profile(offset/span, edge, shape);
    if location == Location.Ball then
      released := released*onTrack(tumble, spin/(2*pi*tumbleTurns), seed + ball);
    end if;
  end if;
end passage;
