within VirtualBench.TestBearings.Components;
package Mounting "What the shaft and the housing add in the general bearing"
end Mounting;
