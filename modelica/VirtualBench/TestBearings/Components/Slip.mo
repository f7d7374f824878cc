within VirtualBench.TestBearings.Components;
record Slip "How far the balls depart from pure rolling"
  parameter Units.Ratio cage(min = -0.2, max = 0.2) = 0 "Share by which the cage lags its kinematic speed";
  parameter Units.Angle jitter(min = 0, max = 0.05) = 0.01 "Range of the random slip, phi_slip of Eq. 6";
  parameter Integer seed(min = 0) = 0 "Selects the sequence of random slips";
end Slip;
