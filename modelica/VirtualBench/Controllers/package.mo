within VirtualBench;
package Controllers "Feedback controllers"
end Controllers;
