within VirtualBench;
package Examples "Complete benches, ready to simulate"
end Examples;
