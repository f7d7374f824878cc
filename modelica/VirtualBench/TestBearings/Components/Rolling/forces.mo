within VirtualBench.TestBearings.Components.Rolling;
function forces "Forces of all the elements on the ring in the housing, at a fixed contact angle (Harris 2001)"
  input Elements elements;
  input Finish finish;
  input Real innerKnots, outerKnots "Of each race's roughness";
  input Patch patches[:];
  input Integer nPatches "How many of them count";
  input Units.Length x, y, z "Displacement of the ring on the shaft against the other";
  input Units.Angle cage, spin, innerRing, outerRing;
  input Units.Angle lag "Of the element in a damaged pocket";
  output Units.Force fx = 0, fy = 0, fz = 0;
  output Units.Length released = 0 "The deformation that damage releases, summed over the elements";
protected
  Units.Length highest = finish.innerWaviness + finish.outerWaviness + 2*finish.ballWaviness + finish.scatter
    + 5*finish.roughness "No error of form adds more";
  Integer first = 2*elements.count, last = 0 "Damage reaches no element outside these";
  Integer from, to, element = 0;
  Boolean damaged;
  Units.Angle place, ahead;
  Real c, s "Direction of the current element's place";
  Real next, lean, cosAhead, sinAhead;
  Real onInner, onOuter "Places of its contacts, each on its own ring, in turns";
  Units.Length along, across "The displacement, towards that place and square to it";
  Units.Length seated "The deformation that the axial displacement and the clearance give";
  Units.Length deformation, lost;
  Units.Force force;
algorithm
  for index in 1:nPatches loop
    (from, to) := reached(elements, patches[index], cage, innerRing, outerRing, lag);
    if from <= to then
      first := min(first, from);
      last := max(last, to);
    end if;
  end for;
  for row in 1:elements.rows loop
    place := cage + (row - 1)*elements.spacing/2;
    c := cos(place);
    s := sin(place);
    lean := if row == 1 then elements.sinContact else -elements.sinContact;
    seated := z*lean - elements.clearance*elements.cosContact;
    for ball in 1:elements.count loop
      element := element + 1;
      damaged := element >= first and element <= last;
      along := (x*s - y*c)*elements.cosContact;
      across := (x*c + y*s)*elements.cosContact;
      // Many elements are free wherever their slip puts them, and need no more work.
      if damaged or seated + highest + along + (abs(across) + abs(along))*(elements.jitter + lag) > 0 then
        ahead := slipAngle(place, c, ball, elements.count, elements.jitter, elements.seed + row - 1);
        if element == elements.stray then
          ahead := ahead - lag;
          cosAhead := cos(ahead);
          sinAhead := sin(ahead);
        else
          cosAhead := 1 - ahead*ahead/2;
          sinAhead := ahead*(1 - ahead*ahead/6);
        end if;
        deformation := seated + along*cosAhead + across*sinAhead;
        onInner := (place + ahead - innerRing)/(2*pi);
        onOuter := (place + ahead - outerRing)/(2*pi);
        if highest > 0 then
          deformation := deformation + unevenness(finish, onInner, onOuter, spin/(2*pi), innerKnots, outerKnots,
            element, elements.seed + row - 1);
        end if;
        if damaged then
          for index in 1:nPatches loop
            lost := loss(patches[index], row, ball, onInner, onOuter, spin/(2*pi), elements.seed);
            deformation := deformation - lost;
            released := released + lost;
          end for;
        end if;
        if deformation > 0 then
          force := elements.stiffness*deformation
            *(if elements.lineContact then ninthRoot(deformation) else sqrt(deformation));
          fx := fx + force*elements.cosContact*(s*cosAhead + c*sinAhead);
          fy := fy - force*elements.cosContact*(c*cosAhead - s*sinAhead);
          fz := fz + force*lean;
        end if;
      end if;
      next := c*elements.cosSpacing - s*elements.sinSpacing;
      s := s*elements.cosSpacing + c*elements.sinSpacing;
      c := next;
      place := place + elements.spacing;
    end for;
  end for;
end forces;
