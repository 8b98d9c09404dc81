#include "bindings/bridge.hpp"

NB_MODULE(_core, module) {
    hashlife::bind_tree(module);
    hashlife::bind_rules(module);
    hashlife::bind_engine(module);
    hashlife::bind_formats(module);
    hashlife::bind_envelope(module);
    hashlife::bind_probe(module);
    hashlife::bind_separation(module);
    hashlife::bind_settling(module);
}
