within VirtualBench.TestBearings.Components;
package Rolling "The contacts of the general bearing. Its balls and rollers are both called elements"
end Rolling;
