within VirtualBench.Interfaces;
connector RealOutput = output Real "A signal that leaves a component";
