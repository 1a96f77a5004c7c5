package ode;

public interface Rhs {
    double at(double t, double y);
}
