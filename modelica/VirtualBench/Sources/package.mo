within VirtualBench;
package Sources "Command profiles, and ideal sources that follow them exactly"
end Sources;
