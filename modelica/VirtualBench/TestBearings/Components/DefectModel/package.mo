within VirtualBench.TestBearings.Components;
package DefectModel "Position, size and shape of a local defect"
end DefectModel;
