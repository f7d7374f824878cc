within VirtualBench.TestBearings.Components.Rolling;
function unevenness "The deformation that errors of form add at one element (waviness after Wardle 1988)"
  input Finish finish;
  input Real onInner, onOuter "Places of its contacts, each on its own ring, in turns";
  input Real spin "In turns";
  input Real innerKnots, outerKnots "Of each race's roughness";
  input Integer element "Its number, counted through both rows";
  input Integer seed "One for each row";
  output Units.Length added = 0;
algorithm
  if finish.innerWaviness > 0 then
    added := added + finish.innerWaviness*wave(finish.innerWaves*onInner);
  end if;
  if finish.outerWaviness > 0 then
    added := added + finish.outerWaviness*wave(finish.outerWaves*onOuter);
  end if;
  if finish.ballWaviness > 0 then
    added := added + 2*finish.ballWaviness*wave(finish.ballWaves*spin + uniform(seed + 2, element));
  end if;
  if finish.scatter > 0 then
    added := added + finish.scatter*(uniform(seed + 4, element) - 0.5);
  end if;
  if finish.roughness > 0 then
    added := added + finish.roughness*(texture(onInner, innerKnots, seed + 6)
      + texture(onOuter, outerKnots, seed + 8));
  end if;
end unevenness;
