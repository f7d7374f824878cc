within VirtualBench.TestBearings.Components;
function contactForce "Hertz forces of all the balls on the outer ring (Eqs. 2 to 4 and 8 to 11)"
  input Units.Length x "Displacement of the inner ring against the outer one";
  input Units.Length y;
  input Units.Angle cage "Angle of the first ball's place";
  input Integer nBalls;
  input Real cosSpacing "Cosine of the angle between two balls";
  input Real sinSpacing;
  input Real cosContact "Cosine of the contact angle";
  input Units.Length clearance;
  input Real stiffness "K_b, in N/m^1.5";
  input Units.Angle jitter;
  input Integer seed;
  input Real struck[:] "For each defect, the number of the ball that it acts on";
  input Units.Length released[:] "For each defect, the deformation that it releases";
  output Units.Force fx = 0;
  output Units.Force fy = 0;
protected
  Real c = cos(cage), s = sin(cage) "Direction of the current ball's place";
  Real next;
  Integer nActive = if sum(released) > 0 then size(released, 1) else 0 "Mostly no defect is under a ball";
  Units.Length along, across "The displacement, towards that place and square to it";
  Units.Angle ahead;
  Real cosAhead, sinAhead;
  Units.Length deformation;
  Units.Force force;
algorithm
  for ball in 1:nBalls loop
    along := x*s - y*c;
    across := x*c + y*s;
    // Most balls are free wherever their slip puts them, and need no more work.
    if along + (abs(across) + abs(along))*jitter > clearance then
      ahead := slipAngle(cage + 2*pi*(ball - 1)/nBalls, c, ball, nBalls, jitter, seed);
      cosAhead := 1 - ahead*ahead/2;
      sinAhead := ahead*(1 - ahead*ahead/6);
      deformation := (along*cosAhead + across*sinAhead - clearance)*cosContact;
      for defect in 1:nActive loop
        if abs(struck[defect] - ball) < 0.5 then
          deformation := deformation - released[defect];
        end if;
      end for;
      if deformation > 0 then
        force := stiffness*deformation*sqrt(deformation)*cosContact;
        fx := fx + force*(s*cosAhead + c*sinAhead);
        fy := fy - force*(c*cosAhead - s*sinAhead);
      end if;
    end if;
    next := c*cosSpacing - s*sinSpacing;
    s := s*cosSpacing + c*sinSpacing;
    c := next;
  end for;
end contactForce;
