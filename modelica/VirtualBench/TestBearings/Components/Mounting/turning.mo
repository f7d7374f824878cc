within VirtualBench.TestBearings.Components.Mounting;
function turning "The sum of two forces, which turn once and twice in each turn of the shaft"
  input Units.Force once, twice;
  input Units.Angle shaft, phase;
  output Units.Force fx = 0, fy = 0;
algorithm
  if once > 0 then
    fx := once*sin(shaft + phase);
    fy := -once*cos(shaft + phase);
  end if;
  if twice > 0 then
    fx := fx + twice*sin(2*shaft + phase);
    fy := fy - twice*cos(2*shaft + phase);
  end if;
end turning;
