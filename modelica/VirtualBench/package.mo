within;
package VirtualBench "A rolling-bearing test bench: bearing with defects, drive and loading system"
  constant Real pi = 3.141592653589793;
  constant Units.Acceleration gravity = 9.80665 "Standard gravity";
  annotation (Documentation(info = "<html>
<p>The virtual test bench of Ruan et al., <em>Dynamics Modeling of Bearing with Defect in Modelica and
Application in Direct Transfer Learning from Simulation to Test Bench for Bearing Fault Diagnosis</em>.
Equation numbers in this library are that paper's. Start at <code>Examples</code>.</p>
<p>The library needs no other, and raises no events. The x axis is horizontal and the y axis points up.
The load pushes the shaft down. Angles start at the bottom of the bearing, the centre of the load zone,
and grow in the direction of rotation.</p>
<p><code>TestBearings.General</code> goes beyond the paper. Its sources are:</p>
<ul>
<li>Palmgren, <em>Ball and Roller Bearing Engineering</em>, 3rd edition, 1959</li>
<li>Harris, <em>Rolling Bearing Analysis</em>, 4th edition, 2001</li>
<li>Wardle, <em>Vibration forces produced by waviness of the rolling surfaces of thrust loaded ball bearings</em>,
Proc. IMechE Part C 202, 1988</li>
<li>Sawalhi and Randall, <em>Simulating gear and bearing interactions in the presence of faults, Part II</em>,
Mechanical Systems and Signal Processing 22, 2008</li>
<li>Chu and Tang, <em>Stability and non-linear responses of a rotor-bearing system with pedestal looseness</em>,
Journal of Sound and Vibration 241, 2001</li>
<li>Ewins, <em>Modal Testing</em>, 2nd edition, 2000</li>
</ul>
</html>"));
end VirtualBench;
