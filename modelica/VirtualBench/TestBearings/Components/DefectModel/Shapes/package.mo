within VirtualBench.TestBearings.Components.DefectModel;
package Shapes "Paths of a ball through a defect, one function a file, each named in DefectModel.profile"
end Shapes;
