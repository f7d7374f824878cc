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
</html>"));
end VirtualBench;
