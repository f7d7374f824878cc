within VirtualBench.Interfaces;
connector RealInput = input Real "A signal that enters a component";
