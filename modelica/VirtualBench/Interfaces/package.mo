within VirtualBench;
package Interfaces "Connectors"
end Interfaces;
