package dev.dialtap.internal.cdi;

import jakarta.ejb.Singleton;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;

/** Does nothing. It exists because an EJB module must have at least one enterprise bean. */
@Singleton
@TransactionManagement(TransactionManagementType.BEAN)
public class PlaceholderBean {}
