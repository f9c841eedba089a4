include "nowhere.td"
