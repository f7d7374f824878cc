within VirtualBench;
package LoadingSystem "A force-controlled electro-hydraulic servo that pushes on the shaft"
end LoadingSystem;
